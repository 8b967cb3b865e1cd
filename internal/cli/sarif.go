package cli

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/explain"
)

func (a *app) writeSARIF(findings []*diag.Finding) error {
	return diag.SARIFWriter{Version: programVersion(), Reason: explain.Reason, FileFor: discover.FileFor}.Write(a.stdout, findings)
}
