"""The planner, which builds a solution one rank at a time, from the kings down."""
