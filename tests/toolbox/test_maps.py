import json

import torch
import torch.nn.functional as F
from refusals import refused

from minibook.show.maps import _places, explore_neighbours, explore_senses, project


def test_maps():
    flat = torch.tensor([[1.0, 0.0, 0.0], [0.6, 0.8, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]])
    points = project(5 * flat)
    assert torch.allclose(torch.cdist(points, points), torch.cdist(flat, flat), atol=1e-6)
    torch.manual_seed(0)
    cloud = torch.randn(50, 6) * torch.arange(1, 7)
    variances = torch.linalg.eigvalsh(F.normalize(cloud).T.cov()).flip(0)[:2]
    assert torch.allclose(project(cloud).T.cov(), variances.diag(), atol=1e-5)
    assert torch.allclose(project(cloud.flip(0)), project(cloud).flip(0), atol=1e-5)
    for shape in [(1, 1), (1, 5), (5, 1), (2, 2)]:
        assert project(torch.randn(shape, requires_grad=True).half()).shape == (shape[0], 2)

    assert _places(cloud[0] + 1e-6 * torch.randn(9, 6), 9) == [[0, 0]] * 9
    assert torch.tensor(_places(cloud[0] + 1e-2 * torch.randn(9, 6), 9)).max() == 0.5

    def stored(box):
        assert not any("</script>" in v for v in box.get_state().values() if isinstance(v, str))
        return json.loads(box.labels)

    names = ["</script>", "a b", "c", "d"]
    box = explore_neighbours(flat * torch.tensor([[1], [9], [1], [1]]), names, start="c", count=2)
    assert stored(box)["sliders"][0]["start"] == 2 and stored(box)["words"][1] == "a␣b"
    assert stored(box)["neighbours"][:2] == [[1, 2], [2, 0]]
    assert stored(box)["similarities"][:2] == [[0.6, 0], [0.8, 0.6]]
    assert stored(explore_neighbours(torch.zeros(1, 3), ["a"]))["neighbours"] == [[]]
    assert stored(explore_neighbours(torch.ones(2, 3), ["a", "b"]))["neighbours"] == [[1], [0]]
    assert stored(explore_neighbours(flat[:2], "ab", glosses={"a": "x y"}))["words"] == [
        "a x y",
        "b",
    ]
    box = explore_senses(
        {"</script>": flat[:2]}, ["a</script>", "\x1baba"], names[:2], "a", names[:2]
    )
    assert stored(box)["around"] == [["", "</script>"], ["\\x1b", "b", ""]]

    wide = torch.tensor([[0.1, 5, 9], [-0.1, 5, 9], [0.1, -5, 9], [-0.1, -5, 9]])
    models, directions = (
        {"m": wide, "same": wide[:1].expand(4, 3)},
        {"m": torch.eye(3)[0], "same": torch.zeros(3)},
    )
    (_, turned), (_, spot) = stored(
        explore_senses(models, ["a"] * 4, list("xyxy"), "a", across=directions)
    )["maps"]
    assert [x for x, _ in turned] == [0.5, -0.5, 0.5, -0.5] and spot == [[0, 0]] * 4

    for explore, args, cause in [
        (explore_neighbours, [flat, names[:3]], "shape (3, C), got (4, 3)"),
        (explore_neighbours, [flat[:0], []], "not 0"),
        (explore_neighbours, [torch.ones(2001, 1), ["a"] * 2001], "not 2001"),
        (explore_neighbours, [flat / 0, names], "NaN"),
        (explore_neighbours, [flat, names, "z"], "start='z'"),
        (explore_neighbours, [flat, names, None, 0], "neighbours, not 0"),
        (explore_senses, [{}, ["a"], ["x"], "a"], "at least one model"),
        (explore_senses, [{"m": flat[:1]}, ["a"], [], "a"], "one sense"),
        (explore_senses, [{"m": flat[:1]}, ["a"], ["x"], "a", names], "gloss"),
        (explore_senses, [{"m": flat[:1]}, ["b"], ["x"], "a"], "'a' is not a word of 'b'"),
        (explore_senses, [{"m": cloud[:5]}, ["a"] * 5, list("vwxyz"), "a"], "4 senses, not 5"),
    ]:
        with refused(cause):
            explore(*args)
