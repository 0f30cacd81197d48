"""Pictures and masks, in and out."""

from mapcore.io.images.read import Photo, read_image, read_photo

__all__ = ["Photo", "read_image", "read_photo"]
