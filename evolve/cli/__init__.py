"""The command line: parse, call, render. Heavy libraries load only inside commands."""
