"""The strip of a campaign's maps."""

import numpy as np
from PIL import Image, ImageColor

from tools import campaign_strip


def test_a_strip_has_a_picture_for_each_year_and_for_the_end(tmp_path):
    captions = [caption for caption, _ in campaign_strip.years("fire-in-the-east", ["greedy"], 0)]
    years = [int(caption[-4:]) for caption in captions[:-1]]
    assert years == list(range(1941, 1941 + len(years))) and len(years) > 1 and captions[-1].endswith("win")
    campaign_strip.main(["case-white", "greedy", "random", "--seed", "1", "2", "--out", str(tmp_path / "war.png")])
    for name in ("war-1.png", "war-2.png"):
        pixels = np.array(Image.open(tmp_path / name).convert("RGB"), int)
        assert pixels.shape[1] == 2 * campaign_strip.WIDTH + campaign_strip.GAP
        assert (abs(pixels - ImageColor.getrgb(campaign_strip.COLOURS["western"])).sum(2) < 40).any()
