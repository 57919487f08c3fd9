def line(sheet):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3, 1))
    figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[]).plot([0, 1])
    return figure
