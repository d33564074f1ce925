"""The checks that detectors and finders share: is what `Abilities` declares true?"""

from collections.abc import Callable
from typing import Any, TypeAlias

import attrs

from multiscale.contracts import Abilities
from multiscale.model.network import Network
from multiscale.testing import networks
from multiscale.testing.common import CheckError, CheckFunction, require

# Runs a method on some networks alike, with one seed, and returns an answer for each.
Answers: TypeAlias = Callable[[Any, list[Network], int], list[Any]]


@attrs.frozen
class AbilityChecks:
    """The checks, for methods that are run by `answers`."""

    answers: Answers

    def chosen_by(self, abilities: Abilities) -> list[CheckFunction]:
        """Return the checks that these abilities call for."""
        declared = [
            (self.uses_weights, abilities.weighted),
            (self.uses_direction, abilities.directed),
            (self.uses_signs, abilities.signed),
            (self.uses_the_generator, abilities.random),
            (self.is_deterministic, not abilities.random),
        ]
        always = [self.takes_tiny_networks, self.leaves_the_network_unchanged, self.is_repeatable]
        return [*always, *(check for check, applies in declared if applies)]

    def takes_tiny_networks(self, method: Any) -> None:
        for description, network in networks.tiny(method.abilities).items():
            try:
                self.answers(method, [network], 0)
            except Exception as error:
                raise CheckError(f"on {description}, {type(error).__name__}: {error}") from error

    def leaves_the_network_unchanged(self, method: Any) -> None:
        given, fresh = networks.suited_to(method.abilities), networks.suited_to(method.abilities)
        self.answers(method, given, 0)
        require(given == fresh, "it changed the network; work on network.adjacency.copy()")

    def is_repeatable(self, method: Any) -> None:
        first, second = (self.answers(method, networks.ambiguous(), 0) for _ in range(2))
        require(first == second, "one seed gave two answers; draw all randomness from `rng`")

    def is_deterministic(self, method: Any) -> None:
        require(not self._varies(method), "its answer depends on chance; declare random=True")

    def uses_the_generator(self, method: Any) -> None:
        fault = "it declares random=True, but every seed gave the same answer; draw from `rng`"
        require(self._varies(method), fault)

    def uses_weights(self, method: Any) -> None:
        one, other = self.answers(method, networks.weighted(), 0)
        require(one != other, "it declares weighted=True, but other weights changed nothing")

    def uses_direction(self, method: Any) -> None:
        one, other = self.answers(method, networks.directed(), 0)
        require(one != other, "it declares directed=True, but other directions changed nothing")

    def uses_signs(self, method: Any) -> None:
        signed, absolute, positive = self.answers(method, networks.signed(), 0)
        require(signed != absolute, "it declares signed=True, but takes weights as positive")
        require(signed != positive, "it declares signed=True, but ignores negative edges")

    def _varies(self, method: Any) -> bool:
        first = self.answers(method, networks.ambiguous(), 0)
        return any(self.answers(method, networks.ambiguous(), seed) != first for seed in (1, 2))
