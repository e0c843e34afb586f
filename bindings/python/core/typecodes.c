#include "typecodes.h"

bool lwpy_datatype(PyObject *object, MPI_Datatype *type)
{
    PyObject *found = PyUnicode_Check(object) ? PyDict_GetItem(lwpy_mpi.typecodes, object) : object;
    if (!found) {
        PyErr_Format(PyExc_ValueError, "the type code %R has no MPI datatype", object);
        return false;
    }
    const MPI_Datatype *handle = lwpy_unwrap(&lwpy_mpi.datatype, found);
    if (!handle)
        return false;
    *type = *handle;
    return true;
}

static bool look_up(const char *format, Py_ssize_t itemsize, MPI_Datatype *type)
{
    const char native = PY_LITTLE_ENDIAN ? '<' : '>';
    if (*format == '@' || *format == '=' || *format == native)
        format++;
    PyObject *found = PyDict_GetItemString(lwpy_mpi.typecodes, format);
    if (!found)
        return false;
    *type = *(MPI_Datatype *)lwpy_unwrap(&lwpy_mpi.datatype, found);
    int size = 0;
    if (*type != MPI_DATATYPE_NULL)
        MPI_Type_size(*type, &size);
    return size == itemsize;
}

bool lwpy_datatype_of_view(const Py_buffer *view, MPI_Datatype *type)
{
    /* The formats of one character, which are nearly all, once they have been looked up. */
    static struct {
        Py_ssize_t itemsize;
        MPI_Datatype type;
    } known[UCHAR_MAX + 1];

    const char *format = view->format ? view->format : "B";
    const unsigned char letter = format[0] && !format[1] ? (unsigned char)format[0] : 0;
    if (letter && view->itemsize > 0 && known[letter].itemsize == view->itemsize) {
        *type = known[letter].type;
        return true;
    }
    if (!look_up(format, view->itemsize, type))
        return false;
    known[letter].itemsize = view->itemsize;
    known[letter].type = *type;
    return true;
}

/* The size of an integer type, negative if it is signed, or 0 for any other type. */
static int integer_kind(MPI_Datatype type)
{
    const MPI_Datatype pairs[][2] = {{MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR},
                                     {MPI_SHORT, MPI_UNSIGNED_SHORT},
                                     {MPI_INT, MPI_UNSIGNED},
                                     {MPI_LONG, MPI_UNSIGNED_LONG},
                                     {MPI_LONG_LONG, MPI_UNSIGNED_LONG_LONG},
                                     {MPI_INT8_T, MPI_UINT8_T},
                                     {MPI_INT16_T, MPI_UINT16_T},
                                     {MPI_INT32_T, MPI_UINT32_T},
                                     {MPI_INT64_T, MPI_UINT64_T}};
    int size = 0;
    if (type == MPI_DATATYPE_NULL)
        return 0;
    MPI_Type_size(type, &size);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (type == pairs[i][0] || type == pairs[i][1])
            return type == pairs[i][0] ? -size : size;
    return 0;
}

bool lwpy_same_integers(MPI_Datatype a, MPI_Datatype b)
{
    return integer_kind(a) != 0 && integer_kind(a) == integer_kind(b);
}
