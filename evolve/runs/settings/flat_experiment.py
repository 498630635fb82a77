"""An experiment as users read it, with every key as an attribute."""

from typing import Any

from evolve.runs.settings.experiment import Experiment


class FlatExperiment(Experiment):
    """`run.experiment`, and the settings of an algorithm that declares none.

    It answers for the keys of every built-in algorithm and family, set or not, and for what their
    settings derive, such as `elites`. That is for users. The package reads such a key from an
    algorithm's settings, or with `value_of` or `declared_keys`.
    """

    def __getattr__(self, name: str) -> Any:
        given = self.__pydantic_extra__ or {}
        if name in given:
            return given[name]
        if name.startswith("_"):  # as in copying, before there are any fields
            raise AttributeError(name)
        for model in self.built_in_settings():
            if name in model.model_fields or isinstance(getattr(model, name, None), property):
                return getattr(model.model_construct(**self.values_for(model)), name)
        raise AttributeError(f"an experiment has no setting {name!r}")
