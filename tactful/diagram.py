"""The graph as a Mermaid diagram, for the docs."""

from tactful.graph import build_graph


def mermaid() -> str:
    def edge(source: str, label: object, target: str) -> str:
        arrow = f'-. "{label}" .->' if label else "-->"
        return f"    {_shape(source)} {arrow} {_shape(target)}"

    edges = build_graph().get_graph().edges
    return "\n".join(["flowchart TD", *(edge(each.source, each.data, each.target) for each in edges)])


def _shape(node: str) -> str:
    return {"__start__": "START([start])", "__end__": "DONE([done])"}.get(node, node)


if __name__ == "__main__":
    print(mermaid())
