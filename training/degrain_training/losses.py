"""What each network minimises."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from .networks.vdn import LOG_RANGE, SIGMA_STRIDE

WINDOW = 7
"""The paper's p, which sets how firmly the prior on σ² holds to ξ."""
ERROR_FLOOR = (2.5 / 255) ** 2
"""Keeps patches that are already nearly perfect from taking the whole gradient."""
VARIANCE_FLOOR = (0.3 / 255) ** 2
TIGHTNESS = 0.005
"""ε₀² as a share of a patch's error. The bound weighs a log error by 1 / (2 × this)."""
EARLY_WEIGHT = 0.15


def patch_error(result: Tensor, clean: Tensor) -> Tensor:
    return (result - clean).square().mean((1, 2, 3), keepdim=True) + ERROR_FLOOR


def is_flat(pictures: Tensor) -> Tensor:
    return (pictures == pictures[..., :1, :1]).all((1, 2, 3))


def marks(result: Tensor, noisy: Tensor, clean: Tensor) -> Tensor:
    """Any mark on a flat picture, such as zero padding leaves at its edges."""
    worst = ((255 * (result - clean)).pow(4).mean((1, 2, 3)) + 0.1).log()
    return 0.15 * (is_flat(noisy) * worst).mean()


def pattern(result: Tensor, clean: Tensor) -> Tensor:
    """The 2×2 pattern of DepthToSpace, which PSNR hardly sees but the eye does."""
    phases = F.pixel_unshuffle(result - clean, 2).mean((2, 3)).unflatten(1, (-1, 4))
    return 16 * (phases.var(2).mean(1) / patch_error(result, clean).detach().flatten()).mean()


def staged_loss(early: Tensor, last: Tensor, clean: Tensor) -> Tensor:
    """Two stages' mean log error: the negative of PSNR, so every noise level counts alike."""
    early, last = (patch_error(result, clean).log().mean() for result in (early, last))
    return last.lerp(early, EARLY_WEIGHT)


def negative_bound(
    *,
    residual2: Tensor,
    error2: Tensor,
    m2: Tensor,
    log_alpha: Tensor,
    log_beta: Tensor,
    xi: Tensor,
    epsilon2: Tensor,
) -> Tensor:
    """VDN's Eqs. 10 to 12 for each element, given (y - μ)² and (μ - x)²."""
    log_alpha, log_beta = log_alpha.clamp(*LOG_RANGE), log_beta.clamp(*LOG_RANGE)
    alpha = log_alpha.exp()
    precision = (log_alpha - log_beta).exp()
    digamma = torch.digamma(alpha)
    alpha0, beta0 = WINDOW**2 / 2 - 1, WINDOW**2 / 2 * xi

    likelihood = -0.5 * (math.log(2 * math.pi) + log_beta - digamma + precision * (residual2 + m2))
    picture_kl = error2 / (2 * epsilon2) + 0.5 * (m2 / epsilon2 - (m2 / epsilon2).log() - 1)
    variance_kl = (
        (alpha - alpha0) * digamma
        + (math.lgamma(alpha0) - torch.lgamma(alpha))
        + alpha0 * (log_beta - beta0.log())
        + (precision * beta0 - alpha)
    )
    return picture_kl + variance_kl - likelihood


def cells(values: Tensor) -> Tensor:
    """The mean over the colour channels and over each of S-Net's squares."""
    return F.avg_pool2d(values.mean(1, keepdim=True), SIGMA_STRIDE)


def variational_loss(
    outputs: tuple[Tensor, Tensor, Tensor], noisy: Tensor, clean: Tensor, sigma: Tensor
) -> Tensor:
    """The bound for the compact VDN.

    It is linear in both squared errors, so averaging them over S-Net's squares first is exact.
    ε₀² follows each patch's own error, so that every noise level counts alike, and m² takes the
    value that maximises the bound.
    """
    mu, log_alpha, log_beta = outputs
    epsilon2 = TIGHTNESS * patch_error(mu, clean).detach()
    return negative_bound(
        residual2=cells((noisy - mu).square()),
        error2=cells((mu - clean).square()),
        m2=1 / (1 / epsilon2 + (log_alpha - log_beta).detach().exp()),
        log_alpha=log_alpha,
        log_beta=log_beta,
        xi=cells(sigma.square()) + VARIANCE_FLOOR,
        epsilon2=epsilon2,
    ).mean()
