try:
    from firmware.system import edits

    edit_faults = edits.apply()
    from firmware.app import App

    app = App()
    app.edit_faults = edit_faults
except Exception as error:
    # Too little has loaded for the firmware's own report.
    with open("/crash.txt", "wb") as file:
        file.write(f"connect4 crash 1\nthe start failed: {error!r}\n".encode())
    from firmware.display import signs

    signs.error(None)
    raise
app.run()
