// Command fit refits the weights of the default path on the training split of BSDS500.
package main

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/numeric/neural"
)

type command struct {
	Data        string `required:"" type:"existingdir" help:"The data set's folder. Fitting reads only train/images/ID.jpg and train/truth/ID_N.png."`
	Source      string `default:"." type:"existingdir" help:"The checkout to write the weights.bin files into."`
	Steps       int    `default:"20000" help:"Steps for the contour network."`
	MergeSteps  int    `default:"3000" help:"Steps for the merge model."`
	Views       int    `default:"5" help:"Views of each photo for the merge or the appearance model."`
	KeepContour bool   `help:"Keep the built-in contour network, and refit only the merge model."`
	Appearance  bool   `help:"Refit only the appearance model, on the built-in contour network and merge model. Run it after those change."`
	Ablation    bool   `help:"Fit nothing: score the built-in weights on the val split, under each embedding and none."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Description("Refit the contour network and the merge model."))
	parsed.FatalIfErrorf(c.run(context.Background()))
}

func (c command) run(ctx context.Context) error {
	if c.Ablation {
		photos, err := loadPhotos(filepath.Join(c.Data, "val"))
		if err != nil {
			return err
		}
		return ablate(ctx, os.Stdout, photos)
	}
	photos, err := loadPhotos(filepath.Join(c.Data, "train"))
	if err != nil {
		return err
	}
	if c.Appearance {
		return c.refitAppearance(ctx, photos)
	}
	detector := contour.Fitted()
	if !c.KeepContour {
		// The merge model must see the weights as they are stored, which is rounded.
		detector = neural.Load(contour.NewModel(), neural.Save(fitContour(photos, c.Steps, rand.New(rand.NewPCG(1, 2)))))
		if err := c.write("solver/affinity/contour", detector); err != nil {
			return err
		}
	}
	scenes := makeScenes(photos, max(1, c.Views), detector, 3)
	model, err := fitMerge(ctx, scenes, c.MergeSteps, rand.New(rand.NewPCG(1, 4)))
	if err != nil {
		return err
	}
	return c.write("solver/rounding/merge", model)
}

func (c command) write(folder string, m neural.Model) error {
	return os.WriteFile(filepath.Join(c.Source, folder, "weights.bin"), neural.Save(m), 0o644)
}
