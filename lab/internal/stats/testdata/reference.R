# Simulated answers, and what R makes of them: Rscript reference.R > reference.csv
# A line is: case, figure, values. An "answers" line is one participant's answers, condition after condition.
options(warn = -1) # that ties rule out an exact p
set.seed(8)
emit <- function(...) cat(paste(c(...), collapse = ","), "\n", sep = "")
figures <- function(case, name, ...) emit(case, name, sprintf("%.13g", c(...)))

analyse <- function(case, answers, races = 2, margin = 0.5) {
  k <- ncol(answers) / races
  figures(case, "design", k, races, margin)
  for (i in seq_len(nrow(answers))) figures(case, "answers", answers[i, ])
  means <- sapply(1:k, function(c) rowMeans(answers[, (c - 1) * races + 1:races, drop = FALSE], na.rm = TRUE))
  f <- friedman.test(round(means, 9))
  figures(case, "friedman", f$statistic, f$parameter, f$p.value, f$statistic / (sum(complete.cases(means)) * (k - 1)))
  p <- c()
  for (a in 1:(k - 1)) for (b in (a + 1):k) {
    d <- na.omit(means[, b] - means[, a])
    snapped <- round(d, 9)
    w <- wilcox.test(snapped)
    moved <- snapped[snapped != 0]
    figures(case, "wilcoxon", w$statistic, w$p.value, grepl("exact", w$method),
            sum(sign(moved) * rank(abs(moved))) / sum(seq_along(moved)), mean(d))
    p <- c(p, if (is.na(w$p.value)) 1 else w$p.value)
    figures(case, "tost-rank", max(wilcox.test(round(d + margin, 9), alternative = "greater")$p.value,
                                   wilcox.test(round(d - margin, 9), alternative = "less")$p.value))
    if (var(snapped) == 0) {
      figures(case, "tost-t", NaN)
    } else {
      lower <- t.test(d, mu = -margin, alternative = "greater")
      upper <- t.test(d, mu = margin, alternative = "less")
      figures(case, "tost-t", lower$statistic, upper$statistic, max(lower$p.value, upper$p.value),
              t.test(d, conf.level = 0.9)$conf.int)
    }
  }
  figures(case, "holm", p.adjust(p, "holm"))
  first <- na.omit(means[, 1])
  draws <- matrix(sample(first, 20000 * length(first), replace = TRUE), ncol = length(first))
  figures(case, "bootstrap", quantile(rowMeans(draws), c(0.025, 0.975)))
}

likert <- function(n, shifts, races = 2) {
  noise <- rnorm(n * races * length(shifts), sd = 0.7)
  matrix(pmin(5, pmax(1, round(rnorm(n, 2.7, 0.6) + rep(shifts, each = n * races) + noise))), n)
}

analyse("ties and zeros", likert(12, c(0, 0.2, 1)))
analyse("no effect", likert(12, c(0, 0, 0)))
analyse("four conditions", likert(10, c(0, 0, -0.4, -1.5)), margin = 0.3)
analyse("thirds", likert(14, c(0, 0.3, 0.6), races = 3), races = 3, margin = 1 / 3)
analyse("many", likert(60, c(0, 0.1, 0.3)))
missing <- likert(12, c(0, 0.5, 1))
missing[1, 1] <- missing[2, 3:4] <- missing[3, 4:6] <- missing[4, ] <- missing[5, 6] <- NA
analyse("missing answers", missing)
same <- likert(8, 0)
analyse("all zero", cbind(same, same, same))
analyse("constant differences", cbind(same, same + 0.5, same - 1))
one <- cbind(same, same, same)
one[1, 6] <- one[1, 6] + 1
analyse("one difference", one)
measured <- function(n) matrix(round(rnorm(3 * n, rep(c(3, 3.1, 3.8), each = n)), 6), n)
analyse("exact", measured(12), races = 1)
analyse("exact at 49", measured(49), races = 1)
analyse("normal at 50", measured(50), races = 1)
zero <- measured(9)
zero[1, 2] <- zero[1, 1]
analyse("one zero and no tie", zero, races = 1)
