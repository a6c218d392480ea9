"""The kinds of file that people bring, as options of `write_video`."""

import av
import numpy as np
from av.stream import Disposition

from tests.clips import silence

COUNT = 50
B_FRAMES = {"x264-params": "keyint=12:bframes=3:b-adapt=0:scenecut=0"}
UNEVEN = np.cumsum([0, *np.random.default_rng(0).choice([0.01, 0.033, 0.25], COUNT - 1)]).tolist()


def cover_picture(output):
    stream = output.add_stream("mjpeg")
    stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 32, 32, "yuvj420p"
    stream.disposition = Disposition.attached_pic
    return lambda: [*stream.encode(av.VideoFrame.solid(32, 32, "red")), *stream.encode()]


KINDS = {
    "b-frames.mp4": {"options": B_FRAMES},
    "b-frames.mkv": {"options": B_FRAMES},
    "b-frames.avi": {"options": B_FRAMES},
    "b-frames.ts": {"options": B_FRAMES},
    "b-frames.flv": {"options": B_FRAMES},
    "raw.h264": {"options": B_FRAMES},
    "open-gop.mp4": {"options": {"x264-params": B_FRAMES["x264-params"] + ":open-gop=1"}},
    "gradual-refresh.mp4": {"options": {"x264-params": "keyint=12:intra-refresh=1"}},
    "interlaced.ts": {"options": {"x264-params": B_FRAMES["x264-params"] + ":tff=1"}},
    "fragmented.mp4": {"options": B_FRAMES, "container_options": {"movflags": "frag_keyframe"}},
    "live.mkv": {"options": B_FRAMES, "container_options": {"live": "1"}},
    "variable-rate.mp4": {"options": B_FRAMES, "times": UNEVEN},
    "variable-rate.mkv": {"options": B_FRAMES, "times": UNEVEN},
    "late-start.mp4": {"options": B_FRAMES, "times": [5 + n / 25 for n in range(COUNT)]},
    "long-sound-first.mkv": {"options": B_FRAMES, "before": silence},
    "long-sound-first.mp4": {"options": B_FRAMES, "before": silence},
    "cover.mp4": {"options": B_FRAMES, "before": cover_picture},
    "wrong extension é 鯉.JPG": {"options": B_FRAMES, "container": "mpegts"},
    "240fps.mov": {"options": B_FRAMES, "fps": 240},
    "10-bit.mp4": {"options": B_FRAMES, "pix_fmt": "yuv420p10le"},
    "hevc.mp4": {"codec": "libx265", "options": {"x265-params": "keyint=12:log-level=none"}},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"g": "12", "cpu-used": "8"}},
    "av1.mkv": {"codec": "libsvtav1", "options": {"g": "12", "preset": "12"}},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"g": "12", "bf": "2"}},
    "mpeg2.mpg": {"codec": "mpeg2video", "options": {"g": "12", "bf": "2"}},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "prores.mov": {"codec": "prores_ks", "pix_fmt": "yuv422p10le"},
    "grey.mkv": {"codec": "ffv1", "pix_fmt": "gray"},
    "16-bit-grey.mkv": {"codec": "ffv1", "pix_fmt": "gray16le"},
    "animated.gif": {"codec": "gif", "pix_fmt": "rgb8", "fps": 25},
}
