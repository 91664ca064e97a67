// Command dashboard writes the Grafana dashboard that deploy/grafana provisions.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

//go:generate go run . ../grafana/dashboards/segmentd.json

// gridWidth is the number of columns in Grafana's layout.
const gridWidth = 24

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: dashboard FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	board := dashboard.NewDashboardBuilder("segmentd") //nolint:staticcheck // the classic schema is the one that every Grafana reads
	board.Uid("segmentd").Refresh("10s").Time("now-1h", "now").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		WithVariable(dashboard.NewDatasourceVariableBuilder("source").Label("Data source").Type("prometheus"))
	for _, r := range rows {
		board.WithRow(dashboard.NewRowBuilder(r.title))
		for _, p := range r.panels {
			board.WithPanel(p.builder().Span(uint32(gridWidth / len(r.panels))))
		}
	}
	built, err := board.Build()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(built, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}

func (p panel) builder() *timeseries.PanelBuilder {
	chart := timeseries.NewPanelBuilder().Title(p.title).Description(p.help).Unit(p.unit).
		Datasource(common.DataSourceRef{Type: cog.ToPtr("prometheus"), Uid: cog.ToPtr("${source}")}).
		Height(8).Min(0).FillOpacity(10).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).
			DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom))
	for i, q := range p.queries {
		chart.WithTarget(prometheus.NewDataqueryBuilder().RefId(string(rune('A' + i))).Expr(q.expr).LegendFormat(q.legend))
	}
	return chart
}
