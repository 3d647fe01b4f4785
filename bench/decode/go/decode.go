// Package decode has the decode workloads with golang/snappy and vtprotobuf; see
// docs/decode-study.md. The compare script generates the package schema.
package decode

import (
	"encoding/binary"
	"errors"

	"github.com/golang/snappy"

	"cbench/decode/schema"
)

var (
	errFull      = errors.New("the output is full")
	errMalformed = errors.New("a varint is truncated or has more than 64 bits")
)

// Varints returns the number of values stored.
func Varints(data []byte, out []uint64) (int, error) {
	count := 0
	for ; len(data) > 0; count++ {
		if count >= len(out) {
			return count, errFull
		}
		value, size := binary.Uvarint(data)
		if size <= 0 {
			return count, errMalformed
		}
		out[count], data = value, data[size:]
	}
	return count, nil
}

// Request decompresses and decodes a Remote Write 2.0 body.
func Request(body []byte) (*schema.Request, error) {
	raw, err := snappy.Decode(nil, body)
	if err != nil {
		return nil, err
	}
	request := new(schema.Request)
	return request, request.UnmarshalVT(raw)
}
