import torch
from torch import nn

from degrain_training.networks.layers import Residual
from degrain_training.optimiser import normalise_gradient
from degrain_training.revival import revive


def test_dead_units_learn_again_and_the_output_is_unchanged():
    torch.manual_seed(0)
    block, x = Residual(8), torch.randn(2, 8, 16, 16) + 3
    with torch.no_grad():
        nn.init.normal_(block.second.weight, std=0.1)
        block.first.bias.copy_(-block.first(x).mean((0, 2, 3)))
        block.first.bias[[1, 5]] = -100
    before = block(x)

    assert revive(block, (x,), seed=0) == 2
    torch.testing.assert_close(block(x), before)
    block(x).square().sum().backward()
    assert (block.second.weight.grad.abs().sum((0, 2, 3)) > 0).all()
    assert revive(block, (x,), seed=0) == 0


def test_a_batch_with_a_huge_loss_gets_no_more_say():
    layer, x, gradients = nn.Linear(3, 2), torch.ones(3), []
    for scale in (1, 1e4):
        layer.zero_grad()
        (scale * layer(x).square().sum()).backward()
        normalise_gradient(layer)
        gradients.append(layer.weight.grad.clone())
    torch.testing.assert_close(*gradients)
