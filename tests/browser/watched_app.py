"""The app, with one more address that tells a test which uploads are still in memory."""

import gc
from importlib.resources import files

import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route

from mapcore.io import Table
from mapcore.io.images import Photo
from mapcore.io.source import Source
from mapcore.ui.jobs.queue import Job
from mapcore.ui.server.housekeeping import lifespan


async def held(_request):
    everything = gc.get_objects()
    names = {thing.name for thing in everything if type(thing) in (Table, Photo, Source)}
    raw_files = st.runtime.get_instance().uploaded_file_mgr.file_storage.values()
    return JSONResponse(
        {
            "files": sorted(name for name in names if name.startswith("private")),
            "raw_files": sum(map(len, raw_files)),
            "jobs": sum(type(thing) is Job and not thing.ended.is_set() for thing in everything),
        }
    )


app = st.App(
    str(files("mapcore") / "ui" / "shell.py"), lifespan=lifespan, routes=[Route("/held", held)]
)
