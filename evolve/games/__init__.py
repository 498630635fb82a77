"""The games: rules, words, lists, the daily game, hosts, and reading them from files."""
