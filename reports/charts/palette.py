"""The report's colours. Charts are drawn in the light ones, and the page swaps them by name."""

# CSS variable -> (light, dark). The series follow Okabe and Ito's colour-blind safe hues, with
# their yellow, which is lost on white, replaced by a grey.
COLORS = {
    "paper": ("#ffffff", "#15181c"),
    "ink": ("#1b1f24", "#e6e9ed"),
    "muted": ("#59626d", "#a3adb8"),
    "grid": ("#dde1e6", "#343b43"),
    "panel": ("#f4f6f8", "#1e2329"),
    "series-1": ("#0072b2", "#4aa8ec"),
    "series-2": ("#d55e00", "#f07f33"),
    "series-3": ("#009e73", "#22bd92"),
    "series-4": ("#cc79a7", "#dd92bb"),
    "series-5": ("#e69f00", "#f0c93a"),
    "series-6": ("#56b4e9", "#b0defa"),
    "series-7": ("#222222", "#f2f2f2"),
    "series-8": ("#8c8c8c", "#8d8d8d"),
}
INK, MUTED, GRID = (COLORS[name][0] for name in ("ink", "muted", "grid"))
SERIES = tuple(light for name, (light, _) in COLORS.items() if name.startswith("series"))
# A heat map's steps, lowest first. They differ in lightness, and are the same on dark paper.
HEAT = ("#eef5fa", "#d0e4f2", "#a9cfe7", "#7db6da", "#4f9bcb", "#1f73ad", "#0f578c", "#0a3d66")
ON_HEAT = ("#101418",) * 5 + ("#fdfdfd",) * 3  # the text on each
