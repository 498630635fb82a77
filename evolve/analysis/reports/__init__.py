"""The page, the tables and the figure files of a run or a study."""
