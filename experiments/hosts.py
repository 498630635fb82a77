"""Co-evolution: a host picks the words on which the agents do worst."""

import random

import numpy as np

import evolve


class HardWords(evolve.Breeder):
    """Agents breed by tournaments. The host's words live on if they are hard, or are replaced.

    A word that beats the best agent joins a hall of fame, so that agents cannot forget it.
    """

    class Settings(evolve.Breeder.Settings):
        """Keys that an experiment can set."""

        words: int = 600  # the host's own
        hall_of_fame: int = 300
        elites: int = 8
        tournament: int = 3

    def ask(self, state, previous):
        """Return the elites and the children of tournament winners."""
        settings = self.settings
        if not previous:
            return self.random_agents(settings.population)
        elites = [agent.carried_over() for agent in previous if agent.fate == "elite"]
        parents = [
            max(random.choices(previous, k=settings.tournament), key=lambda agent: agent.fitness)
            for _ in range(settings.population - len(elites))
        ]
        return elites + self.breed(parents, state)

    def choose_targets(self, state):
        """Return the hall of fame, the hard words, and random others."""
        kept = list(dict.fromkeys(state.get("fame", []) + state.get("hard", [])))
        others = sorted(set(self.run_context.answers) - set(kept))
        wanted = self.settings.words - len(state.get("hard", []))
        return kept + random.sample(others, min(wanted, len(others)))

    def tell(self, state, agents):
        """Rank the agents, and the words."""
        ranked = sorted(agents, key=lambda agent: agent.fitness, reverse=True)
        for place, agent in enumerate(ranked):
            agent.fate = "elite" if place < self.settings.elites else "survivor"
        words = agents[0].case_words
        hardness = np.mean([agent.cases for agent in agents], axis=0)
        hardest = np.argsort(-hardness, kind="stable")[: self.settings.words // 2]
        state["hard"] = [words[place] for place in hardest]
        turns = self.run_context.game.rules.turns
        lost = [word for word, cost in zip(words, ranked[0].cases, strict=True) if cost > turns]
        fame = list(dict.fromkeys(lost + state.get("fame", [])))
        state["fame"] = fame[: self.settings.hall_of_fame]
