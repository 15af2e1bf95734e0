def forecast(orders: list[int], weeks: int = 4) -> float:
    """Next week's orders, as the mean of the last few weeks."""
    recent = orders[-weeks:]
    return sum(recent) / len(recent)


print(forecast([352, 367, 381, 412]))
