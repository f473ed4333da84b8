"""All of the statistics: tables, formulas, codings, least squares and what a fit means."""
