"""The compiled kernels. They are private: the typed library is one folder up."""
