"""The report: one HTML file that holds the findings and the lines behind them."""
