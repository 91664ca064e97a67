// Package segmentd holds the HTTP contract. The code is in the packages below it.
package segmentd

import _ "embed"

//go:generate go run ./api/contract openapi.yaml

// OpenAPI is openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte
