package main

import "segmentd/sample"

type sampleCommand struct {
	Out string `short:"o" default:"-" placeholder:"FILE" help:"Where to write the PNG; - is standard output."`
}

func (sampleCommand) Help() string {
	return `Example:

    segment sample > photo.png`
}

func (c *sampleCommand) Run(streams console) error {
	if c.Out == stdio && isTerminal(streams.out) {
		return usage("a PNG would garble the terminal; add '> photo.png' or '-o photo.png'")
	}
	return streams.write(c.Out, sample.PNG())
}
