"""How risky is a change? `analysis.analyse` is the way in; `points.score_points` needs only the diff."""
