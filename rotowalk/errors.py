"""The errors that a person can act on. Each has a message that names the cause."""


class RotowalkError(Exception):
    """The root of the tree. `code` is a stable name for programs."""

    code = "error"


class BadInput(RotowalkError):
    """A file or a value cannot be used as it is."""

    code = "bad_input"


class BadVideo(BadInput):
    code = "bad_video"


class BadMask(BadInput):
    code = "bad_mask"


class BadPrompt(BadInput):
    code = "bad_prompt"


class FrameOutOfRange(BadInput):
    code = "frame_out_of_range"


class NoKeyframe(BadInput):
    code = "no_keyframe"

    def __init__(
        self, message: str = "there is no keyframe to track from: mark an object on a frame first"
    ) -> None:
        super().__init__(message)


class TooLarge(BadInput):
    code = "too_large"


class NoModel(RotowalkError):
    """An engine's weights are not on this machine, and could not be brought here."""

    code = "no_model"
