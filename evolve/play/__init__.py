"""What people do with solvers. The terminal, the lab and the bot all share this."""
