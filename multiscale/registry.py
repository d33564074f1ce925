"""Finding methods by name, among installed plugins and those registered at run time."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, TypeVar, overload

import attrs
import pluggy

from multiscale import hookspecs
from multiscale.contracts import Detector, Evaluator, Finder, Metric
from multiscale.errors import MultiscaleError, unknown
from multiscale.kinds import KINDS, RESERVED, Kind, check_contract, kind_of
from multiscale.options import Option, configure, options_of
from multiscale.version import DISTRIBUTION

Class = TypeVar("Class", bound=type)

RUN_TIME = "registered at run time"


@attrs.frozen
class Entry:
    """A registered method, and the distribution that it came from."""

    name: str
    kind: Kind
    cls: type
    source: str

    @property
    def summary(self) -> str:
        """The first line of the method's docstring."""
        return (self.cls.__doc__ or "").strip().partition("\n")[0]

    @property
    def options(self) -> dict[str, Option]:
        """The method's options by name."""
        return options_of(self.cls)


@attrs.frozen
class LoadError:
    """A plugin, or one of its methods, that could not be registered."""

    plugin: str
    source: str
    message: str

    def __str__(self) -> str:
        return f"Plugin {self.plugin!r} from {self.source} failed to load: {self.message}"


@attrs.define
class Registry:
    """Every method by name, and what failed to load."""

    methods: dict[str, Entry] = attrs.Factory(dict)
    errors: list[LoadError] = attrs.Factory(list)

    def find(self, name: object, *kinds: Kind) -> Entry:
        """Return the method of this name and one of these kinds, or say what there is instead."""
        entry = self.methods.get(name) if isinstance(name, str) else None
        if entry and entry.kind in kinds:
            return entry
        for other in map(self.methods.__getitem__, self.names(*kinds)):
            if str(name).lower() in getattr(other.cls, "known_as", ()):
                raise MultiscaleError(f"For {name!r}, use {other.name!r}: {other.summary}")
        error = unknown(
            "method" if kinds == KINDS else " or ".join(kinds), name, self.names(*kinds)
        )
        hints = [f"{name!r} is a {entry.kind}."] if entry else []
        raise MultiscaleError(" ".join(map(str, [error, *hints, *self.errors])))

    def names(self, *kinds: Kind) -> list[str]:
        """Return the names of the methods of these kinds."""
        return [name for name, entry in self.methods.items() if entry.kind in kinds]

    def add(self, cls: Any, kind: Kind, source: str) -> None:
        """Register a class that keeps its kind's contract under a name that is free."""
        check_contract(cls, kind)
        taken = self.methods.get(cls.name)
        # Running a notebook cell again replaces its class.
        if taken and not taken.source == source == RUN_TIME:
            raise MultiscaleError(
                f"the name {cls.name!r} is already used by {taken.source}; choose another"
            )
        self.methods[cls.name] = Entry(cls.name, kind, cls, source)

    def load(self, entry_point: EntryPoint) -> None:
        """Register the methods of one plugin. Whatever goes wrong is recorded, not raised."""
        source = _distribution(entry_point)
        try:
            offered = _offered(entry_point.load())
        except (Exception, SystemExit) as error:
            message = f"{type(error).__name__}: {error}"
            self.errors.append(LoadError(entry_point.name, source, message))
            return
        for kind, cls in offered:
            try:
                self.add(cls, kind, source)
            except Exception as error:
                self.errors.append(LoadError(entry_point.name, source, str(error)))


@cache
def plugins() -> Registry:
    """Return every registered method, and the plugins that failed to load.

    Examples
    --------
    >>> plugins().methods["rb"].kind
    'detector'
    """
    registry = Registry()
    found = entry_points(group=hookspecs.PROJECT)
    # Built-ins come first, so that installing a plugin never changes what a name means.
    for entry_point in sorted(
        found, key=lambda each: (_distribution(each) != DISTRIBUTION, _distribution(each))
    ):
        registry.load(entry_point)
    return registry


def method(name: str, /, **options: Any) -> Any:
    """Return a method with its options set. It goes wherever a method's name does.

    Parameters
    ----------
    name
        A detector, metric, finder or evaluator.
    **options
        The method's own options; ``multiscale plugins`` lists them.

    Examples
    --------
    >>> method("stability", form="linearized").form
    'linearized'
    """
    return configure(_by_name(name, KINDS), options)


def register(cls: Class) -> Class:
    """Make a method available by name, without packaging it. Works as a decorator.

    Parameters
    ----------
    cls
        A method's class. Its kind follows from what it declares.

    Examples
    --------
    >>> @register
    ... @attrs.frozen
    ... class Count:
    ...     name = "count"
    ...     def __call__(self, predicted, reference):
    ...         return {"count": len(predicted)}
    >>> plugins().methods["count"].kind
    'evaluator'
    >>> unregister("count")
    """
    plugins().add(cls, kind_of(cls), RUN_TIME)
    return cls


def unregister(name: str) -> None:
    """Forget a method that `register` added.

    Examples
    --------
    >>> unregister("rb")
    Traceback (most recent call last):
    multiscale.errors.MultiscaleError: Unknown run-time method 'rb'. There are none.
    """
    added = [entry.name for entry in plugins().methods.values() if entry.source == RUN_TIME]
    if name not in added:
        raise unknown("run-time method", name, added)
    del plugins().methods[name]


@overload
def resolve(spec: object, kind: Literal["detector"], /, **options: Any) -> Detector: ...
@overload
def resolve(spec: object, kind: Literal["metric"], /, **options: Any) -> Metric: ...
@overload
def resolve(spec: object, kind: Literal["finder"], /, **options: Any) -> Finder: ...
@overload
def resolve(spec: object, kind: Literal["evaluator"], /, **options: Any) -> Evaluator: ...
def resolve(spec: object, kind: Kind, /, **options: Any) -> Any:
    """Return the method that a name, a class or an instance stands for, with `options` set."""
    if isinstance(spec, str):
        return configure(_by_name(spec, (kind,)), options, RESERVED)
    cls = spec if isinstance(spec, type) else type(spec)
    check_contract(cls, kind)
    return configure(cls() if spec is cls else spec, options, RESERVED)


def one_or_many(specs: Any) -> list[Any]:
    """Return a list of methods, given that or a single name, class or instance."""
    return [specs] if isinstance(specs, str) or not isinstance(specs, Iterable) else list(specs)


def _by_name(name: str, kinds: tuple[Kind, ...]) -> Any:
    registry = plugins()
    if not registry.methods:
        raise MultiscaleError(
            "No methods are registered: they are found through the package's entry points, "
            "so install it with pip instead of importing it from a checkout."
        )
    return registry.find(name, *kinds).cls()


def _offered(plugin: object) -> list[tuple[Kind, Any]]:
    # A manager of its own, so that one plugin's bad hook cannot stop another's.
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    offered: list[tuple[Kind, Any]] = []
    for kind in KINDS:
        for classes in getattr(manager.hook, f"multiscale_{kind}s")():
            if not isinstance(classes, Iterable):
                raise MultiscaleError(f"multiscale_{kind}s() must return a list of classes")
            offered += [(kind, cls) for cls in classes]
    if not offered:
        raise MultiscaleError("it offers no methods; mark its hooks with @multiscale.hookimpl")
    return offered


def _distribution(entry_point: EntryPoint) -> str:
    return entry_point.dist.name if entry_point.dist else entry_point.module
