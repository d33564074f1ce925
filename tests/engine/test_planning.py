from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from graphs import blocks
from multiscale.engine import planning
from multiscale.engine.planning import Plan

plans = st.builds(Plan, st.integers(1, 10**8), st.booleans())


@given(plans, st.integers(1, 70), st.integers(1, 30))
def test_every_try_at_every_scale_is_in_one_job(plan, n_scales, tries):
    jobs = plan.jobs(np.arange(n_scales), tries, 0)
    made = Counter((index, number) for job in jobs for index in job.indices for number in job.tries)
    assert made == {(index, number): 1 for index in range(n_scales) for number in range(tries)}
    assert all(0 < len(job.indices) <= (planning.CHAIN if plan.improves else 1) for job in jobs)
    assert all(job.has_every_try == (len(job.tries) == tries) for job in jobs)


@pytest.mark.parametrize(("tries", "gap"), [(1, 5), (2, 2), (3, 1), (4, 1), (12, 1)])
def test_fresh_starts_are_evenly_spaced(tries, gap):
    jobs = Plan(10**6, True).jobs(np.arange(40), tries, 0)
    firsts = np.unique([job.indices[0] for job in jobs])[1:]
    assert set(np.diff(firsts)) == {gap}


@pytest.mark.parametrize(("n_edges", "tries"), [(40_000, None), (200_000, None), (10**7, 8)])
def test_a_large_sweep_has_a_job_for_each_of_64_threads(n_edges, tries):
    plan = Plan(n_edges, True)
    assert len(plan.jobs(np.arange(40), tries or plan.tries, 0)) >= 64


@pytest.mark.parametrize("tries", [7, 24])
def test_the_answer_does_not_depend_on_how_tries_are_shared_out(tries, monkeypatch):
    network, _ = blocks([25] * 4, 0.2, 0.05)
    together = ms.sweep(network, n_scales=8, tries=tries)
    monkeypatch.setattr(planning, "FULL_TRIES_EDGES", 1)
    assert ms.sweep(network, n_scales=8, tries=tries) == together
