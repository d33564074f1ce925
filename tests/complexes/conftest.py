from functools import cache

import networkx as nx
import pytest

import multiscale as ms


@pytest.fixture
def karate():
    club = nx.karate_club_graph()
    return ms.as_network(club, weight=None)


@pytest.fixture(scope="session")
def ppi(data):
    return data / "ppi"


@pytest.fixture(scope="session")
def network_of(ppi):
    return cache(lambda name: ms.read_network(ppi / name))


@pytest.fixture
def register():
    """Register methods for one test."""
    names = []

    def add(cls):
        names.append(cls.name)
        return ms.register(cls)

    yield add
    for name in names:
        ms.unregister(name)
