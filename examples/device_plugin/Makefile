# Run with the Python that has Paddle, then set CUSTOM_DEVICE_ROOT to this folder.
PYTHON ?= python3
PADDLE := $(shell $(PYTHON) -c "import importlib.util as u; print(*u.find_spec('paddle').submodule_search_locations)")

libtoy.so: toy_device.cc
	$(CXX) -std=c++17 -g1 -shared -fPIC -DPADDLE_WITH_CUSTOM_DEVICE $(CXXFLAGS) -isystem "$(PADDLE)/include" \
	    -isystem "$(PADDLE)/include/third_party" $< -L"$(PADDLE)/libs" -lphi_core -lcommon -o $@
