"""What the nodes depend on, apart from the state."""

from collections.abc import Callable
from dataclasses import dataclass

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from tactful.errors import TactfulError
from tactful.model import Model
from tactful.persona import Persona
from tactful.reading.reader import Reader


@dataclass(frozen=True)
class Setup:
    persona: Persona
    reader: Reader
    model: Model | None = None
    waits: bool = False
    """Something will wake the graph. If not, a reply is written at once and `send_at` is advice."""
    writes: bool = True
    """If not, the host's own agent writes replies from the brief."""
    embedded: bool = False
    """The `messages` belong to a host graph."""
    shadow: bool = False
    """What it would have said does not count as its speech."""
    blocks: bool = False
    """Reading calls out to embeddings, so it must stay off an event loop."""
    allowance: Callable[[str], bool] | None = None
    """Asked before each model call, with the person's key: may one more be made for them?"""

    @classmethod
    def of(
        cls,
        persona: Persona | None = None,
        model: BaseChatModel | Model | None = None,
        embeddings: Embeddings | None = None,
        **modes: bool,
    ) -> "Setup":
        persona = persona or Persona()
        if not isinstance(persona, Persona):
            raise TactfulError(f"persona must be a tactful.Persona (see Persona.load), not a {type(persona).__name__}")
        if isinstance(model, str):
            raise TactfulError(f"model must be a LangChain chat model, such as ChatOpenAI(model={model!r})")
        wrapped = model if model is None or isinstance(model, Model) else Model(model)
        return cls(
            persona, Reader(persona, embeddings), wrapped, blocks=embeddings is not None, allowance=None, **modes
        )

    def model_for(self, person: str) -> Model | None:
        """The model, if there is one and this person may still use it."""
        return self.model if self.model and (not self.allowance or self.allowance(person)) else None
