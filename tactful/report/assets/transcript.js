// Unpacks what transcript.py packed into posts: the log's messages, with the persona's answers where they were sent.
// A post's `message` is the log's message that it is or answers, and holds the decision.

const { facts, pool, lines } = JSON.parse(byId("transcript").textContent);

function unpack([writer, at, offset, text, parent, decision, particulars]) {
  const { chat, person, author } = pool[writer];
  const message = { chat, person, author, at, local: at + offset * MINUTE, text, parent, particulars };
  message.decision = pool[decision];
  message.message = message;
  if (particulars?.sent) {
    const [at, offset, text] = particulars.sent;
    message.answer = { chat, author: facts.name, at, local: at + offset * MINUTE, text, message };
  }
  return message;
}

const isAnswer = (post) => post.message !== post;
const spokeAt = (message) => Boolean(message.answer) && message.decision.verdict !== "reaction";

/** By chat, its messages. A member's reaction goes onto its message, if the log has that. */
function messagesByChat() {
  const messages = lines.map(unpack);
  const chats = new Map();
  for (const message of messages) {
    const parent = (message.parent = messages[message.parent]);
    if (message.decision.emoji && parent) (parent.reactions ??= []).push(message);
    else if (chats.has(message.chat)) chats.get(message.chat).push(message);
    else chats.set(message.chat, [message]);
  }
  return chats;
}

function withAnswers(messages) {
  const posts = [];
  const due = [];
  for (const message of messages) {
    while (due.length && due[0].at <= message.at) posts.push(due.shift());
    posts.push(message);
    if (spokeAt(message)) {
      due.push(message.answer);
      due.sort((one, other) => one.at - other.at);
    }
  }
  return posts.concat(due);
}

const chats = messagesByChat();
const posts = [...chats.values()].flatMap(withAnswers);
posts.forEach((post, order) => (post.order = order));
