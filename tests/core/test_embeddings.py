import threading

from langchain_core.embeddings import DeterministicFakeEmbedding

import tactful


async def test_embeddings_are_called_off_the_event_loop():
    threads = []

    class Watched(DeterministicFakeEmbedding):
        def embed_query(self, text):
            threads.append(threading.current_thread())
            return super().embed_query(text)

    graph = tactful.build_graph(tactful.Persona(interests=["chess"]), embeddings=Watched(size=8))
    await graph.ainvoke({"message": {"author": "ann", "text": "the bus to the coast is late again"}})
    assert threads
    assert threading.current_thread() not in threads
