# Random formulas on simulated and real data, with the tests and standard errors that cases.json lacks.
# From this folder: Rscript wide.R SEED COUNT OUTPUT. wide.json is `Rscript wide.R 1 40 wide.json`.
suppressMessages({library(jsonlite); library(sandwich); library(car)})
args <- commandArgs(TRUE); set.seed(as.integer(args[1]))
course <- "../../../lessons/data/"
sets <- list(
  list(path = "data/survey.csv", y = "pay", x = c("region", "plan", "urban", "age", "hours"), cluster = "age"),
  list(path = "data/empty_cell.csv", y = "pay", x = c("region", "plan", "urban", "hours"), cluster = "age"),
  list(path = "data/redundant.csv", y = "pay", x = c("region", "coast", "city", "rural", "age", "months"), cluster = "age"),
  list(path = paste0(course, "penguins.csv"), y = "mass", x = c("species", "island", "sex", "bill_depth"), cluster = "flipper"),
  list(path = paste0(course, "titanic.csv"), y = "survived", x = c("class", "sex", "age"), cluster = NULL))

right_side <- function(x, depth) {
  if (depth == 0 || runif(1) < .1) return(sample(x, 1))
  operator <- sample(c("+", "*", ":", "/", "-", "^"), 1, prob = c(8, 5, 3, 2, 1, 1))
  if (operator == "^") return(sprintf("(%s)^2", paste(sample(x, 3), collapse = " + ")))
  side <- sprintf("(%s %s %s)", right_side(x, depth - 1), operator, right_side(x, depth - 1))
  # R 4.2 loses the b of (a - a) * b, and we keep it.
  if (length(attr(terms(as.formula(paste("~", side))), "term.labels"))) side else right_side(x, depth)
}

record <- function(set) {
  d <- read.csv(set$path, na.strings = "")
  for (v in names(d)) if (is.character(d[[v]])) {
    u <- unique(d[[v]])
    d[[v]] <- factor(paste0("[", d[[v]], "]"), paste0("[", u[order(tolower(u), method = "radix")], "]"))
  }
  formula <- paste(set$y, "~", sample(c("", "0 +"), 1, prob = c(3, 1)), right_side(set$x, sample(2:3, 1)))
  m <- lm(as.formula(formula), d)
  kept <- !is.na(coef(m))
  se <- list(classical = vcov(m, complete = FALSE))
  for (kind in c("HC0", "HC1", if (max(hatvalues(m)) < .999) c("HC2", "HC3"))) se[[kind]] <- vcovHC(m, kind)
  if (!is.null(set$cluster)) se[[paste0("cluster:", set$cluster)]] <- vcovCL(m, d[[set$cluster]], type = "HC1")
  case <- list(data = set$path, formula = formula, names = I(sub("(Intercept)", "Intercept", names(coef(m)), fixed = TRUE)),
               estimates = I(unname(coef(m))), se = lapply(se, function(v) I(unname(sqrt(diag(v))))))
  labels <- attr(terms(m), "term.labels")
  # car's tests need a design of full rank. Without an intercept they test against zero, and ours do not.
  if (all(kept) && attr(terms(m), "intercept") && length(labels)) {
    tests <- Anova(m, type = 2)
    case$terms <- lapply(labels, function(term) list(
      name = term, squares = tests[term, 1], columns = tests[term, 2], f = tests[term, 3], p = tests[term, 4]))
    last <- tail(labels, 1)
    case$robust_f <- Anova(m, type = 2, vcov. = se$HC1)[last, "F"]
    smaller <- paste(set$y, "~", paste(c("1", head(labels, length(labels) %/% 2)), collapse = " + "))
    nested <- anova(lm(as.formula(smaller), d), m)
    case$nested <- list(formula = smaller, f = nested$F[2], p = nested[2, "Pr(>F)"])
  }
  case
}

cases <- lapply(rep_len(sets, as.integer(args[2])), function(set) suppressMessages(record(set)))
rows <- vapply(cases, toJSON, "", auto_unbox = TRUE, digits = I(10), na = "null")
writeLines(c("[", paste(rows, collapse = ",\n"), "]"), args[3])
