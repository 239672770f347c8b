import torch

from minibook.mlp import MLPConfig, MLPLanguageModel, with_previous


def test_vectors_are_joined_oldest_first():
    vectors = torch.tensor([[[1, 1], [2, 2], [3, 3], [4, 4]]])
    assert with_previous(vectors, 3)[0].tolist() == [
        [0, 0, 0, 0, 1, 1],
        [0, 0, 1, 1, 2, 2],
        [1, 1, 2, 2, 3, 3],
        [2, 2, 3, 3, 4, 4],
    ]


def test_texts_shorter_than_the_context_and_longer_than_the_window():
    model, long = MLPLanguageModel(MLPConfig(20)), torch.randint(20, (1, 200))
    assert model(long[:, :1])[0].shape == (1, 1, 20)
    assert torch.allclose(model.predict(long), model(long)[0][:, -1], atol=1e-4)
