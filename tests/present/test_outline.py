import json

from chunkviz import Chunk
from chunkviz.present.records.outline import node_name, trace, tree_json
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample

CARS = Study(load_sample("cars"))


def test_the_trace_and_the_names():
    tree = Chunk(2, start="first", prune=True, prune_depth=1).fit([[9], [0], [1]], goals=[0, 1, 0]).tree_
    assert trace(tree) == ["3", "|.. 2", "|.. |.. 1.", "|.. |.. 1. pruned", "|.. 1."]
    assert [node_name(tree, node) for node in range(5)] == [
        "all rows",
        "above leaf 0",
        "leaf 0",
        "pruned branch",
        "leaf 1",
    ]


def test_the_json_holds_every_row_once_under_its_leaf():
    clustering = CARS.clustering(Settings(prune=True))
    labels, waiting = {}, [json.loads(tree_json(clustering))["root"]]
    for node in waiting:
        waiting += [node[side] for side in ("west", "east") if side in node]
        labels |= dict.fromkeys(node.get("rows", []), -1 if node.get("leaf") is None else node["leaf"])
    assert [labels[row] for row in range(406)] == clustering.tree.labels().tolist()
