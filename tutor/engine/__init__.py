"""All of the statistics. In the order in which a fit goes through them, the modules are for:

reading a formula    syntax, parser, formula
preparing the data   table, transforms, variables, cells, frame
fitting              codings, design, constraints, solver, model, changes
inference            distributions, sandwich, inference, shuffles, fwl, analysis
what a fit means     comparison, contrasts, meaning, translation
quantities           quantity, readings, adjustment, percentages, quantity_shape
likely mistakes      wrong_methods, other_programs, carried_errors
showing numbers      numbers, decimals, summaries, algebra
a stranger's lesson  work_limit
"""
