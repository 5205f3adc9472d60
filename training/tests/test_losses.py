import numpy as np
import pytest
import torch
from scipy import stats

from degrain_training.losses import negative_bound


@pytest.mark.parametrize("seed", range(4))
def test_bound_matches_numerical_integration(seed):
    """Integrates the definition, E_q[log q - log p], with SciPy's densities alone."""
    rng = np.random.default_rng(seed)
    x = rng.uniform()
    y, mu = x + rng.normal(0, 0.1), x + rng.normal(0, 0.02)
    m2, epsilon2, xi = rng.uniform(1e-5, 1e-4), 5e-5, rng.uniform(0.002, 0.02)
    alpha, beta = rng.uniform(10, 40), rng.uniform(0.1, 0.5)

    q_z, q_var = stats.norm(mu, m2**0.5), stats.invgamma(alpha, scale=beta)
    p_z, p_var = stats.norm(x, epsilon2**0.5), stats.invgamma(49 / 2 - 1, scale=49 * xi / 2)
    z = np.linspace(*q_z.interval(1 - 1e-13), 400)[:, None]
    var = np.linspace(*q_var.interval(1 - 1e-13), 2000)
    log_q = q_z.logpdf(z) + q_var.logpdf(var)
    log_p = stats.norm(z, var**0.5).logpdf(y) + p_z.logpdf(z) + p_var.logpdf(var)
    expected = np.trapezoid(np.trapezoid(np.exp(log_q) * (log_q - log_p), var), z[:, 0])

    values = {
        "residual2": (y - mu) ** 2,
        "error2": (mu - x) ** 2,
        "m2": m2,
        "log_alpha": np.log(alpha),
        "log_beta": np.log(beta),
        "xi": xi,
        "epsilon2": epsilon2,
    }
    bound = negative_bound(**{k: torch.tensor(v, dtype=torch.float64) for k, v in values.items()})
    assert bound.item() == pytest.approx(expected, rel=1e-6)
