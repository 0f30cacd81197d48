from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from mapcore.ui.data import uploads

    if replaced := st.session_state.pop("replaced", None):
        uploads.release(replaced)
    mask = uploads.choose_file("Mask", "mask-photo1")
    images = uploads.choose_files("Images", "batch")
    st.text(" ".join([mask.file.name if mask else "-", *(file.name for file in images)]))


def test_files_are_replaced_added_removed_and_released_with_their_data():
    app = AppTest.from_function(page, default_timeout=30).run()
    for name in "ab":
        app.file_uploader[0].set_value((f"mask-{name}", b"1", "image/png")).run()
        app.file_uploader[1].set_value([(name, b"1", "image/png")]).run()
    assert app.text[0].value == "mask-b a b"
    assert not any(uploader.value for uploader in app.file_uploader)
    app.file_uploader[1].set_value([("a", b"1", "image/png"), ("c", b"1", "image/png")]).run()
    assert app.text[0].value == "mask-b a b c"
    assert app.selectbox(key="batch-drop").select_index(2).run().text[0].value == "mask-b a b"
    app.session_state["replaced"] = "photo1"
    assert app.run().text[0].value == "- a b"
    assert app.button(key="batch-remove").click().run().text[0].value == "-"


def test_an_upload_arrives_once_though_a_newer_run_stopped_its_callback():
    def page_that_loses_callbacks():
        import streamlit as st

        from mapcore.ui.data import uploads
        from mapcore.ui.server import internals

        st.text(" ".join(file.name for file in uploads.choose_files("Images", "batch")))
        internals.drop_callbacks()

    app = AppTest.from_function(page_that_loses_callbacks, default_timeout=30).run()
    for name in "ab":
        app.file_uploader[0].set_value([(name, b"1", "image/png")]).run()
    assert app.run().text[0].value == "a b"
    assert not app.file_uploader[0].value


def test_a_slow_browsers_report_of_the_old_picker_does_not_hide_an_upload(open_page):
    page = open_page("explore")
    before_the_upload = page._tree.get_widget_states()
    page.file_uploader[0].set_value([("own.csv", b"a,b\n1.5,2\n2.5,4\n3.5,7\n", "text/csv")]).run()
    page._run(before_the_upload)
    assert next(box for box in page.selectbox if box.label == "Data").value == "upload"
