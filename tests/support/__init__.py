"""What the tests share: a scripted model, a mock model server, and a way to tell a conversation."""
