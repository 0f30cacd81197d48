"""The Automatic tab: one segmentation, drawn large, and its downloads."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mapcore.errors import counted
from mapcore.imaging import Segmentation, segment
from mapcore.imaging.scaling import WORKING_PIXELS
from mapcore.plots import images
from mapcore.ui import widgets
from mapcore.ui.data.picture import Picture
from mapcore.ui.data.uploads import Loaded
from mapcore.ui.segment import exports, pictures, settings, work
from mapcore.ui.segment.settings import Cut


def show(loaded: Loaded[Picture]) -> None:
    result_panel, settings_panel = widgets.result_and_settings()
    with settings_panel:
        cut, view = settings.choose_cut(), settings.choose_view()
        shares: tuple[float, ...] = ()
        if cut.method != "regions":
            with st.expander("Advanced"):
                shares = settings.choose_shares()

    with result_panel:
        found = _segment(loaded, cut, shares)
        if found is None:
            return
        result, preview = found
        count = counted(result.n_segments, "segment")
        st.markdown(f"**{count}** · {settings.METHOD_TITLES[cut.method]}")
        pictures.show_picture(preview.draw(view), f"The photograph divided into {count}")
        _explain(result, cut)

    exports.show(
        loaded.data,
        # Not .labels, which would keep a full-size array alive with the result.
        partial(result.labels_at, result.full_shape),
        {label: f"Region {label}" for label in range(result.n_segments)},
        images.hex_colors(images.segment_colors(result.n_segments)),
        key=f"{loaded.key}-{cut}-{shares}",
        opacity=view.opacity,
    )


def _segment(
    loaded: Loaded[Picture], cut: Cut, shares: tuple[float, ...]
) -> tuple[Segmentation, pictures.Preview] | None:
    divide = _divider(loaded, cut, shares)
    if divide is None:
        return None
    fit = partial(pictures.fit, loaded.data.pixels, pictures.LARGE)
    fitted = work.run(loaded, "fitted", (), fit, "Drawing")
    if fitted is None:
        return None

    def divide_and_preview() -> tuple[Segmentation, pictures.Preview]:
        result = divide()
        return result, pictures.preview(fitted, result)

    return work.run(loaded, "cut", (cut, shares), divide_and_preview, "Segmenting")


def _divider(
    loaded: Loaded[Picture], cut: Cut, shares: tuple[float, ...]
) -> Callable[[], Segmentation] | None:
    """The quick last step, once the slow one that does not depend on the settings is done."""
    if cut.method == "regions":
        tree = work.tree(loaded)
        return partial(tree.cut, cut.n_segments, cut.detail) if tree else None
    if analysis := work.analysis(loaded):
        return lambda: segment(analysis, cut.method, cut.n_segments, roles=analysis.roles(*shares))
    return None


def _explain(result: Segmentation, cut: Cut) -> None:
    if cut.n_segments and result.n_segments < cut.n_segments:
        st.info(
            f"You asked for {cut.n_segments} segments, but the pixels are too alike to make "
            f"more than {result.n_segments}."
        )
    about = settings.METHOD_ABOUT[cut.method]
    height, width = result.full_shape
    if height * width > WORKING_PIXELS:
        about += (
            f" Analysed at {WORKING_PIXELS / 1e6:g} megapixels, and returned at the full "
            f"{width:,} × {height:,}."
        )
    st.caption(f"{about} To say what belongs together, use the Paint tab.")
