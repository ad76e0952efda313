# Each target is `python tools/bootstrap.py TARGET`, which also works where there is no make.
# `make help` lists them. Written for GNU make 3.81, which macOS has.

PYTHON = python3
RUN = @"$(PYTHON)" tools/bootstrap.py $@

# NAME=value becomes --flag "value". Not from the environment, where PORT means something else.
given = $(and $(filter command line,$(origin $(1))),$($(1)))
option = $(if $(call given,$(1)),$(2) "$($(1))")
port = $(call option,PORT,--port)
drive = $(call option,DRIVE,--drive)
editable = $(if $(call given,EDITABLE),--editable)
board = $(call option,BOARD,--board)
image = $(call option,IMAGE,--image)
rotary = $(call option,ROTARY,--rotary)
perfbench = $(call option,PERFBENCH,--perfbench) $(call option,SCORES,--scores)

PLAIN = help play setup test oldest lint book puzzles pictures
.PHONY: $(PLAIN) web flash bot doctor backup restore uf2 bench stress emulate browsers check-shim

$(PLAIN):
	$(RUN) $(ARGS)

web doctor:
	$(RUN) $(port) $(ARGS)

flash:
	$(RUN) $(port) $(drive) $(board) $(image) $(rotary) $(editable) $(ARGS)

bot backup restore:
	$(RUN) $(port) $(if $(call given,FILE),"$(FILE)") $(ARGS)

uf2:
	$(RUN) $(board) $(image) $(rotary) $(ARGS)

bench:
	$(RUN) $(call option,PONS,--pons) $(perfbench) $(image) $(call option,IMAGE_W,--image-w) $(rotary) $(ARGS)

emulate:
	$(RUN) $(image) $(call option,IMAGE_W,--image-w) $(call option,IMAGE_2,--image-2) $(rotary) $(ARGS)

stress:
	$(RUN) $(image) $(call option,IMAGE_W,--image-w) $(rotary) $(ARGS)

browsers:
	$(RUN) $(image) $(rotary) $(ARGS)

check-shim:
	$(RUN) $(call option,NEOPIXEL,--neopixel) $(rotary) $(ARGS)
