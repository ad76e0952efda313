from firmware.app import App

app = App()
app.run()
