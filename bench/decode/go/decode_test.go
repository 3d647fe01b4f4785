package decode

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func read(b *testing.B, name string) []byte {
	data, err := os.ReadFile("../../../testdata/decode/" + name)
	if err != nil {
		b.Fatal(err)
	}
	return data
}

func verify(b *testing.B, name string, sum checksum) {
	found := fmt.Sprintf("checksum=0x%016x", uint64(sum))
	for line := range strings.Lines(string(read(b, "manifest.txt"))) {
		if strings.HasPrefix(line, name+" ") && slices.Contains(strings.Fields(line), found) {
			return
		}
	}
	b.Fatalf("%s: %s is not the manifest's", name, found)
}

func BenchmarkDecodeVarints(b *testing.B) {
	b.Run("samples=2000/lang=go", func(b *testing.B) {
		const name = "varints_2000.bin"
		data, values := read(b, name), make([]uint64, 2000)
		count, err := Varints(data, values)
		if err != nil {
			b.Fatal(err)
		}
		verify(b, name, checksumVarints(values[:count]))

		b.SetBytes(int64(len(data)))
		for b.Loop() {
			if _, err := Varints(data, values); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkDecodeRemoteWrite2(b *testing.B) {
	for _, series := range []int{200, 2000} {
		b.Run(fmt.Sprintf("samples=%d/lang=go", series), func(b *testing.B) {
			name := fmt.Sprintf("remote_write_%d.snappy", series)
			body := read(b, name)
			request, err := Request(body)
			if err != nil {
				b.Fatal(err)
			}
			verify(b, name, checksumRequest(request))

			b.SetBytes(int64(len(body)))
			for b.Loop() {
				if _, err := Request(body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
