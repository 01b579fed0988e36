//go:build cgo

package neural

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"ghostline/game/neural/internal/library"
)

func openRuntime() (string, error) {
	path, err := library.Find()
	if err != nil {
		return "", err
	}
	// Without this, some builds store a device id and upload telemetry.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	version, err := library.Check(path)
	if err != nil {
		return "", err
	}
	ort.SetSharedLibraryPath(path)
	if err = ort.InitializeEnvironment(ort.WithLogLevelFatal()); err == nil {
		err = ort.DisableTelemetry()
	}
	if err != nil {
		return "", fmt.Errorf("%s does not start (%w): replace it", path, err)
	}
	return fmt.Sprintf("version %s, from %s", version, path), nil
}

// session is a model on ONNX Runtime.
type session struct {
	native *ort.DynamicAdvancedSession
	input  port
}

// newSession also returns the output's shape, which it finds by a test run, since a file need not state it.
func newSession(g *graph, data []byte) (engine, []int, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, nil, err
	}
	defer release(options)
	if err := errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		options.AddSessionConfigEntry("session.inter_op.allow_spinning", "0"),
		options.SetLogSeverityLevel(ort.LoggingLevelFatal), // errors come back as values
		options.SetCpuMemArena(false),                      // or it keeps the largest batch's memory
		options.SetMemPattern(false),                       // or it keeps a plan for each batch size
	); err != nil {
		return nil, nil, err
	}
	native, err := ort.NewDynamicAdvancedSessionWithONNXData(data, []string{g.input.name}, []string{g.output.name}, options)
	if err != nil {
		return nil, nil, err
	}
	s := &session{native, g.input}
	runtime.AddCleanup(s, func(native *ort.DynamicAdvancedSession) { release(native) }, native)

	result := []ort.Value{nil}
	if err := s.call(make([]float32, product(g.input.dims, maxRowValues)), 1, result); err != nil {
		return nil, nil, err
	}
	defer release(result[0])
	shape := result[0].GetShape()
	if len(shape) == 0 || shape[0] != 1 {
		return nil, nil, fmt.Errorf("a batch of 1 gives the shape %v, not [1 n]", shape)
	}
	var dims []int
	for _, d := range shape[1:] {
		dims = append(dims, int(d))
	}
	return s, dims, nil
}

func (s *session) run(in, out []float32, batch int) error {
	inputs, outputs := len(in)/batch, len(out)/batch
	if s.input.batch == 1 && batch > 1 {
		for i := range batch {
			if err := s.run(in[i*inputs:][:inputs], out[i*outputs:][:outputs], 1); err != nil {
				return err
			}
		}
		return nil
	}
	// C may not be handed memory that lies beside Go pointers, as a caller's does if it is an array in a struct.
	result, err := ort.NewEmptyTensor[float32](ort.NewShape(int64(batch), int64(outputs)))
	if err != nil {
		return err
	}
	defer release(result)
	err = s.call(slices.Clone(in), batch, []ort.Value{result})
	copy(out, result.GetData())
	return err
}

func (s *session) call(in []float32, batch int, result []ort.Value) error {
	shape := append(make(ort.Shape, 0, maxRank), int64(batch))
	for _, d := range s.input.dims {
		shape = append(shape, int64(d))
	}
	input, err := ort.NewTensor(shape, in)
	if err != nil {
		return err
	}
	defer release(input)
	defer runtime.KeepAlive(s) // or its cleanup could free the session in mid-run
	return s.native.Run([]ort.Value{input}, result)
}

// release frees native memory. That fails only if it was freed before.
func release(native interface{ Destroy() error }) { _ = native.Destroy() }
