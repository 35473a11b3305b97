"""A logistic model of card fraud. The weights are made up; a real `open` would load a model."""

import numpy as np
import pandas as pd


class Risk:
    def open(self, options: dict[str, str]) -> None:
        self.bias = float(options["bias"])

    def __call__(self, amount: pd.Series, distance_km: pd.Series) -> pd.Series:
        log_odds = self.bias + np.log1p(amount.abs()) + 0.6 * np.log1p(distance_km.fillna(0))
        return pd.Series(1 / (1 + np.exp(-log_odds)))
